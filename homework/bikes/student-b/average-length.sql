SELECT kind, ROUND(AVG(minutes), 1) FROM bikes b JOIN rides r ON r.bike_id = b.id GROUP BY kind;
