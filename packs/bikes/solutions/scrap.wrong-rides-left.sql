DELETE FROM bikes
WHERE retired <= DATE '2025-09-01';
