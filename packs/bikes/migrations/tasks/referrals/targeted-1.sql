INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Farid Haddad', 'farid@example.org', 'monthly', '2025-03-22', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Ben Okafor', 'b.okafor@example.org', 'casual', '2025-05-02', 6);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Iris Novak', 'iris@example.org', 'monthly', '2025-08-30', NULL);
