-- hint: Look at a station whose number of docks is exactly on the limit.
SELECT name, docks
FROM stations
WHERE docks > 20
ORDER BY docks DESC, name;
