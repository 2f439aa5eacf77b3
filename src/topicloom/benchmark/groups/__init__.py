"""What is measured. Each public function is one job, with a result file of its own."""
