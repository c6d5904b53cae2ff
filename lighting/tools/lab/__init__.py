"""Any lesson with other values, on a stage that explains its pixels."""
