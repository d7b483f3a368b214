"""What editors' decisions on events must come to, in plain Python. It shares no code with the product.

Grouping decides which event a topic joins, so that is observed. Once editors decide on the event, the topic is held.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

GRAVITY = (None, "confirmed", "disputed", "false")


class EventDecision(NamedTuple):
    editor: str
    event: int
    matter: str  # "hidden", "pinned", "mark", "title", "merge" or "split"
    value: object  # for a merge or a split, the other event
    topics: frozenset  # those that it was made on
    posts: frozenset
    moved: frozenset = frozenset()  # topics

    @property
    def events(self):
        return {self.event, self.value} if self.matter in ("merge", "split") else {self.event}


@dataclass
class State:
    hidden: bool = False
    pinned: bool = False
    mark: str | None = None
    title: str = ""
    marked_by: int = 0  # the decision's number
    regrouped: bool = False

    @property
    def in_force(self):
        return bool(self.hidden or self.pinned or self.mark or self.title or self.regrouped)


@dataclass
class ExpectedEvents:
    decisions: dict = field(default_factory=dict)  # number -> EventDecision, for those that are not undone
    held: dict = field(default_factory=dict)  # topic -> event
    checked: dict = field(default_factory=dict)  # decision's number -> the topics that the site still knows it was on
    present: set = field(default_factory=set)  # topics that have a story
    lost: set = field(default_factory=set)  # topics whose story has gone while nothing had to keep it

    def states(self):
        states = defaultdict(State)
        for number, decision in self.decisions.items():
            state = states[decision.event]
            if decision.matter == "split":
                state.regrouped, states[decision.value] = True, State(hidden=state.hidden, regrouped=True)
            elif decision.matter == "merge":
                _merge(state, states[decision.value], number)
            else:
                setattr(state, decision.matter, decision.value)
                state.marked_by = number if decision.matter == "mark" else state.marked_by
        return states

    def state_of(self, topic):
        return self.states()[self.held.get(topic)]

    def clash(self, one, other):
        one, other = self.states()[one], self.states()[other]
        pairs = (one.mark, other.mark), (one.title, other.title)
        return one.hidden != other.hidden or any(all(pair) and pair[0] != pair[1] for pair in pairs)

    def rests_on(self, number):
        """Whether a later decision stands in the way of undoing this one."""
        events = self.decisions[number].events
        return len(events) == 2 and any(
            later > number and each.events & events for later, each in self.decisions.items()
        )

    def add(self, number, decision):
        self.decisions[number] = decision
        self.checked[number] = set(decision.topics)
        if decision.matter == "merge":
            self._move(self.topics_of(decision.value), decision.event)
        self._move(decision.topics, decision.event)
        if decision.matter == "split":
            self._move(decision.moved, decision.value)

    def undo(self, number):
        decision = self.decisions.pop(number)
        if decision.matter == "split":
            self._move(self.topics_of(decision.value), decision.event)
        elif decision.matter == "merge":
            self._move(decision.moved & self.checked[number], decision.value)
            self.held = {topic: event for topic, event in self.held.items() if topic not in self.lost}
        edited = self.states().keys()
        self.held = {topic: event for topic, event in self.held.items() if event in edited}

    def observe(self, event_of):
        """Takes each topic's event as the site has it. Returns the held ones that are not where they must be."""
        self.present = set(event_of)
        for topic in self.held.keys() - event_of.keys():
            if not (self.state_of(topic).in_force and any(topic in self.checked[each] for each in self.decisions)):
                self.lost.add(topic)
                del self.held[topic]
                for topics in self.checked.values():
                    topics.discard(topic)
        edited = self.states().keys()
        self.held = {topic: event for topic, event in event_of.items() if event in edited} | self.held
        return {topic for topic, event in event_of.items() if self.held.get(topic, event) != event}

    def kept_posts(self):
        """Those that decisions in force were made on."""
        posts = {each for decision in self.decisions.values() for each in decision.posts}
        return {post for topic, post in posts if topic not in self.lost and self.state_of(topic).in_force}

    def is_sure_of(self, topic):
        """The site may or may not remember a lost topic: that depends on which of its posts were removed."""
        return topic not in self.lost or (topic in self.present and self.state_of(topic).mark != "confirmed")

    def mark_of(self, topic, own, own_number):
        state = self.state_of(topic)
        if state.mark == "confirmed":
            return own or ("confirmed" if topic in self.checked[state.marked_by] else None)
        return own if own and own_number > state.marked_by else max(own, state.mark, key=GRAVITY.index)

    def topics_of(self, event):
        return {topic for topic, holder in self.held.items() if holder == event}

    def _move(self, topics, event):
        self.held |= dict.fromkeys(topics, event)


def _merge(state, other, number):
    state.regrouped = True
    state.hidden, state.pinned = state.hidden or other.hidden, state.pinned or other.pinned
    state.title = state.title or other.title
    if state.mark == other.mark == "confirmed":
        state.marked_by = number
    elif GRAVITY.index(other.mark) > GRAVITY.index(state.mark):
        state.mark, state.marked_by = other.mark, other.marked_by
