UPDATE loans
SET due = due + 14
WHERE returned IS NULL AND due >= DATE '2025-12-21';
