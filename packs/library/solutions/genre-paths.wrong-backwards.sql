-- hint: Путь идёт от корня к жанру, а не наоборот.
WITH RECURSIVE paths (id, path) AS (
  SELECT id, CAST(name AS TEXT) FROM genres WHERE parent_id IS NULL
  UNION ALL
  SELECT g.id, g.name || ' / ' || paths.path
  FROM genres AS g
  JOIN paths ON paths.id = g.parent_id
)
SELECT id, path
FROM paths;
