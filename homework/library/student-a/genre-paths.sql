with recursive up as (
  select id, parent_id, name::text as path from genres
  union all
  select up.id, g.parent_id, g.name || ' / ' || up.path from up join genres g on g.id = up.parent_id
)
select id, path from up where parent_id is null;
