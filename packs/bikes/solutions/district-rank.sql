SELECT district, name, DENSE_RANK() OVER (PARTITION BY district ORDER BY docks DESC) AS place
FROM stations;
