update rides r set fare = 0
where minutes < 9
  and exists (select 1 from riders p where p.id = r.rider_id and p.plan = 'annual')
returning *;
