-- first try: SELECT start_station_id, COUNT(*) FROM rides GROUP BY 1
CREATE VIEW counts AS SELECT start_station_id AS id, COUNT(*) AS n FROM rides GROUP BY 1;
SELECT name, COALESCE(n, 0) FROM stations LEFT JOIN counts USING (id);
DROP VIEW counts;
