from ranking.beats.access import find_chosen
from ranking.news.display.selection import BEAT_FINDERS

BEAT_FINDERS.append(find_chosen)
