UPDATE loans SET due = due + 14 WHERE returned = NULL AND due >= '2025-12-21';
