"""Thin Prefect tasks, over folders of plain functions that do not import Prefect."""
