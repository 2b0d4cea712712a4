with recursive up as (
  select id, referred_by as above, 0 as steps from riders
  union all
  select up.id, r.referred_by, steps + 1 from up join riders r on r.id = up.above
)
select id, max(steps) from up group by id;
