dag-folders: [dags]
