-- hint: After a tie, the next rank should follow without a gap.
SELECT district, name, RANK() OVER (PARTITION BY district ORDER BY docks DESC) AS place
FROM stations;
