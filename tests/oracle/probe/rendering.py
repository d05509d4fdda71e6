"""Renders template fields without running anything. A task's result becomes a placeholder."""

import math
from unittest.mock import patch

from .installed import api
from .plain import describe_error, plain


def render_dag(dag, logical_date, conf):
    with (
        patch.object(api.PlainXComArg, "resolve", placeholder),
        api.task_instances(dag, logical_date, conf) as task_instance,
    ):
        return {task.task_id: render_task(task, task_instance) for task in dag.tasks}


def placeholder(result, *args, **kwargs):
    return "".join(f"<xcom {task.task_id}:{key}>" for task, key in result.iter_references())


def render_task(task, task_instance):
    rendered = []
    try:
        for index in map_indexes(task):
            instance = task_instance(fresh_copy(task), index)
            instance.render_templates()
            names = instance.task.template_fields
            rendered.append({name: plain(getattr(instance.task, name)) for name in names})
    except Exception as error:
        return {"error": describe_error(error)}
    return {"rendered": rendered}


def fresh_copy(task):
    return task if isinstance(task, api.MappedOperator) else task.prepare_for_execution()


def map_indexes(task):
    inputs = [group._expand_input for group in task.iter_mapped_task_groups()]
    if isinstance(task, api.MappedOperator):
        inputs.append(task._get_specified_expand_input())
    return range(math.prod(map(length, inputs))) if inputs else [-1]


def length(expand_input):
    values = expand_input.value
    if isinstance(values, api.XComArg):
        raise NotImplementedError("expand_kwargs() over a task's result needs run()")
    if not isinstance(values, dict):
        return len(values)
    for name, value in values.items():
        if isinstance(value, api.XComArg):
            values[name] = [placeholder(value)]
    return math.prod(map(len, values.values()))
