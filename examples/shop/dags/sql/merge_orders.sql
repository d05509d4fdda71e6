INSERT INTO orders
SELECT * FROM staged_orders
WHERE ordered_on = '{{ ds }}'
ON CONFLICT (order_id) DO NOTHING;
