import pytest
from django.core.management import CommandError, call_command, execute_from_command_line

from twitrank.core.errors import UserError


@pytest.mark.parametrize("arguments", [["expire"], ["user", "add"], ["user", "add", "ann", "--role", "king"]])
def test_a_wrong_option_is_raised_for_the_caller_to_put_in_one_line(arguments):
    with pytest.raises(CommandError):
        execute_from_command_line(["twitrank", *arguments])


def test_the_demo_is_not_built_in_a_real_site():
    with pytest.raises(UserError, match="serve --demo"):
        call_command("build_demo")
