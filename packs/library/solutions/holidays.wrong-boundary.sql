-- hint: Посмотрите на выдачу, срок которой истекает ровно в указанный день.
UPDATE loans
SET due = due + 14
WHERE returned IS NULL AND due > DATE '2025-12-21';
