import math

import numpy as np
import pandas as pd
import pytest

from symbounds import InputError, numeric

USUAL = {"n": 1000, "sigma": 0.5, "delta": 0.05}


def shares(letters):
    return pd.Series(list(letters)).value_counts(normalize=True)


def test_distributions_are_paired_by_label():
    assert numeric.kl_divergence(shares("aaab"), shares("abbb")) == pytest.approx(math.log(3) / 2)
    table = pd.DataFrame([[0.1, 0.2], [0.3, 0.4]], index=["x", "y"], columns=["a", "b"])
    assert numeric.renyi_divergence(table, table.loc[["y", "x"], ["b", "a"]], 2) == 0
    mean = pd.Series({"a": 1.0, "b": 5.0})
    assert numeric.gaussian_kl(mean=mean, std=1, prior_mean=mean[::-1], prior_std=1) == 0


def test_a_bound_pairs_its_arguments_by_label_and_keeps_the_labels():
    sizes, divergences = pd.Series({"small": 10, "large": 1000}), pd.Series({"large": 5.0, "small": 1.0})
    found = numeric.pac_bayes(**USUAL | {"n": sizes}, kl=divergences)
    assert found.to_dict() == {k: numeric.pac_bayes(**USUAL | {"n": sizes[k]}, kl=divergences[k]) for k in sizes.index}
    assert numeric.kl_inverse(1 / sizes, divergences)["small"] == numeric.kl_inverse(0.1, 1.0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: numeric.kl_divergence(shares("ab"), shares("ac")), "only one of them has 'c'"),
        (lambda: numeric.binary_kl(pd.Series(0.5, list("aab")), pd.Series(0.5, list("aba"))), "a label occurs twice"),
        (lambda: numeric.mutual_information([shares("aab") / 2, shares("abb") / 2]), "different labels"),
        (lambda: numeric.kl_divergence(np.ma.array([0.5, 0.5], mask=[0, 1]), [0.5, 0.5]), "p has masked entries"),
        (lambda: numeric.pac_bayes(**USUAL, kl=[np.ma.array([1, 2], mask=[0, 1])]), "kl has masked entries"),
    ],
)
def test_what_cannot_be_paired_or_summed_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_masks_are_kept_whatever_lies_under_them():
    kl = np.ma.array([1.0, -7.0], mask=[0, 1])
    found = numeric.pac_bayes(**USUAL | {"n": np.ma.array([[1000], [0]], mask=[[0], [1]])}, kl=kl)
    assert found.tolist() == [[numeric.pac_bayes(**USUAL, kl=1), None], [None, None]]
    assert numeric.kl_inverse(0.1, kl).tolist() == [numeric.kl_inverse(0.1, 1), None]
    assert numeric.smallest_n("3", target=0.1, sigma=0.5, delta=0.05, kl=kl).mask.tolist() == [False, True]
    assert numeric.pac_bayes(**USUAL, kl=np.ma.masked).mask
    rows = np.ma.array([[1.0, 2.0], [1.0, 2.0]], mask=[[0, 0], [0, 1]])
    assert numeric.individual_sample(sigma=1, informations=rows).mask.tolist() == [False, True]


@pytest.mark.parametrize("label", ["(3)", "Eq. (3)", " 3 ", "PAC-Bayes"])
def test_a_bound_is_found_as_people_write_its_name(label):
    assert numeric.find_bound(label).name == "pac_bayes"
