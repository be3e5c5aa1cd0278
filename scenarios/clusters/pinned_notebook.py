# Databricks notebook source
# MAGIC %pip install tablekit==2.0.0

# COMMAND ----------

import tablekit

print(tablekit.__file__)
