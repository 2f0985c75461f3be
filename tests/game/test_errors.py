import copy
import pickle

import pytest

import manille


@pytest.mark.parametrize("again", [lambda error: error, copy.copy, lambda error: pickle.loads(pickle.dumps(error))])
def test_an_error_shows_its_finished_message_everywhere(again):
    with pytest.raises(manille.ManilleError) as caught:
        manille.Deal("{a}.b ? ? ?", lang="fr")
    # The second copy is of an error whose `args` have been looked at.
    for error in (again(caught.value) for _ in range(2)):
        assert str(error).startswith("Sud") and "{A}.B" in str(error)
        assert error.args == caught.value.args == (str(error),) and repr(error) == f"NotationError({str(error)!r})"
