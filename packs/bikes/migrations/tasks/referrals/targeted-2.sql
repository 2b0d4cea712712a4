INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9041, 'Hugo Lima', 'dev@example.org', 'annual', '2025-02-17', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Hugo Lima', 'b.okafor@example.org', 'annual', '2025-02-17', 9041);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Hugo Lima', 'chloe@example.org', 'annual', '2025-02-17', 6);
