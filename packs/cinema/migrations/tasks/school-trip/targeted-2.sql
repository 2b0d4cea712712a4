INSERT INTO films (id, title, minutes, min_age) VALUES (101, 'The Paper Lighthouse', 95, 13);
