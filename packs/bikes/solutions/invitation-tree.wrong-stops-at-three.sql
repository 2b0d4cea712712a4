-- hint: A chain of invitations can be of any length.
WITH RECURSIVE tree (id, generation) AS (
  SELECT id, 0 FROM riders WHERE referred_by IS NULL
  UNION ALL
  SELECT r.id, tree.generation + 1
  FROM riders AS r
  JOIN tree ON tree.id = r.referred_by
  WHERE tree.generation < 3
)
SELECT id, generation
FROM tree;
