SELECT name, SUM(fare) FROM riders JOIN rides ON rider_id = riders.id GROUP BY name HAVING COUNT(*) >= 3;
