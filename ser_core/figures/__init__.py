"""Plotly figures, tables and reports, shared by pages and exports."""
