INSERT INTO genres (id, name, parent_id) VALUES (3, 'Фантастика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (1237, 'Художественная литература', 3);
