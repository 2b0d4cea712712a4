UPDATE loans
SET due = due + INTERVAL '2 weeks'
WHERE returned IS NULL AND due >= DATE '2025-12-21';
