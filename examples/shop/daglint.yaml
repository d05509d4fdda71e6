# No settings are needed. This file only marks the folder as a project of its own.
dag-folders: [dags]
