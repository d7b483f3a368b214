from django.template import Library

from judging.sources.views.queries import panel_of

register = Library()
register.inclusion_tag("sources/_panel.html", name="query_sources")(panel_of)
