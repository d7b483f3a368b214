from django.template import Library

from judging.desk.views.query_panel import panel_context

register = Library()
register.inclusion_tag("desk/_query_panel.html", name="query_judging")(panel_context)
