-- hint: Stations of equal size need an order too.
SELECT name, docks
FROM stations
WHERE docks >= 20
ORDER BY docks DESC;
