INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Ben Okafor', 'chloe@example.org', 'annual', '2025-03-31', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', 'ada@example.org', 'casual', '2025-02-03', 3);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Hugo Lima', 'iris@example.org', 'monthly', '2025-03-01', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Hugo Lima', 'b.okafor@example.org', 'monthly', '2025-02-17', 10);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (0, 'Hugo Lima', 'farid@example.org', 'monthly', '2025-02-17', 1);
