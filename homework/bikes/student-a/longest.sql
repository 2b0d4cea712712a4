select rider_id, id, minutes from rides
where (rider_id, minutes) in (select rider_id, max(minutes) from rides group by rider_id);
