SELECT district, name, RANK() OVER (PARTITION BY district ORDER BY docks DESC) AS place
FROM stations;
