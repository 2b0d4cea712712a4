update loans set due = due + interval '14 days'
where returned is null and due > '2025-12-20';
