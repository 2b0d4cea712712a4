-- hint: Delete the rows that refer to a bike before the bike itself.
DELETE FROM bikes
WHERE retired <= DATE '2025-09-01';
