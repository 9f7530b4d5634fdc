def independence(*a):
    return ()


def refutation(*a):
    return ()


def proof(*a):
    return ()
