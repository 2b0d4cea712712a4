SELECT district, name, RANK() OVER (PARTITION BY district ORDER BY docks DESC) FROM stations;
