"""The code that does not depend on the emission family. Each pair is (loops, vectorised).

`b[t, j]` is the likelihood of step t in state j. `{closing}` and `{ending}` bring in the end
probabilities, if there are any.
"""

FORWARD = (
    """\
# alpha[t, j] = P(observations up to step t, state j at step t)
alpha = np.zeros((T, N))
for j in range(N):
    alpha[0, j] = pi[j] * b[0, j]
for t in range(1, T):
    for j in range(N):
        alpha[t, j] = sum(alpha[t - 1, i] * A[i, j] for i in range(N)) * b[t, j]
likelihood = sum(alpha[-1]{ending})""",
    """\
# alpha[t, j] = P(observations up to step t, state j at step t)
alpha = np.zeros((T, N))
alpha[0] = pi * b[0]
for t in range(1, T):
    alpha[t] = (alpha[t - 1] @ A) * b[t]
likelihood = np.sum(alpha[-1]{ending})""",
)
BACKWARD = (
    """\
# beta[t, i] = P(all that follows step t | state i at step t)
beta = np.zeros((T, N))
beta[-1] = {closing}
for t in reversed(range(T - 1)):
    for i in range(N):
        beta[t, i] = sum(A[i, j] * b[t + 1, j] * beta[t + 1, j] for j in range(N))""",
    """\
# beta[t, i] = P(all that follows step t | state i at step t)
beta = np.zeros((T, N))
beta[-1] = {closing}
for t in reversed(range(T - 1)):
    beta[t] = A @ (b[t + 1] * beta[t + 1])""",
)
BACKWARD_TOTAL = (
    "likelihood = sum(pi[i] * b[0, i] * beta[0, i] for i in range(N))",
    "likelihood = np.sum(pi * b[0] * beta[0])",
)
VITERBI = (
    """\
# delta[t, j] = the probability of the best path into j at step t; psi = where it came from
delta, psi = np.zeros((T, N)), np.zeros((T, N), dtype=int)
for j in range(N):
    delta[0, j] = pi[j] * b[0, j]
for t in range(1, T):
    for j in range(N):
        ways = [delta[t - 1, i] * A[i, j] for i in range(N)]
        psi[t, j] = np.argmax(ways)
        delta[t, j] = max(ways) * b[t, j]""",
    """\
# delta[t, j] = the probability of the best path into j at step t; psi = where it came from
delta, psi = np.zeros((T, N)), np.zeros((T, N), dtype=int)
delta[0] = pi * b[0]
for t in range(1, T):
    ways = delta[t - 1][:, None] * A
    psi[t] = ways.argmax(axis=0)
    delta[t] = ways.max(axis=0) * b[t]""",
)
BACKTRACE = """\
# Start from the best last state, and follow the back-pointers.
path = [np.argmax(delta[-1]{ending})]
for t in reversed(range(1, T)):
    path.insert(0, psi[t, path[0]])"""
POSTERIORS = (
    """\
# gamma[t, i] = P(i at step t | O);  xi[t, i, j] = P(i at step t, j at step t + 1 | O)
gamma, xi = np.zeros((T, N)), np.zeros((T - 1, N, N))
for t in range(T):
    for i in range(N):
        gamma[t, i] = alpha[t, i] * beta[t, i] / likelihood
for t in range(T - 1):
    for i in range(N):
        for j in range(N):
            xi[t, i, j] = alpha[t, i] * A[i, j] * b[t + 1, j] * beta[t + 1, j] / likelihood""",
    """\
# gamma[t, i] = P(i at step t | O);  xi[t, i, j] = P(i at step t, j at step t + 1 | O)
gamma = alpha * beta / likelihood
xi = alpha[:-1, :, None] * A * (b * beta)[1:, None, :] / likelihood""",
)
NEW_CHAIN = (
    """\
# Expected counts over expected totals. No move leaves the last step.
new_pi, new_A = gamma[0], np.zeros((N, N))
for i in range(N):
    for j in range(N):
        new_A[i, j] = xi[:, i, j].sum() / gamma[:-1, i].sum()""",
    """\
# Expected counts over expected totals. No move leaves the last step.
new_pi = gamma[0]
new_A = xi.sum(axis=0) / gamma[:-1].sum(axis=0)[:, None]""",
)
NEW_ENDING_CHAIN = (
    """\
# Expected counts over expected totals. The last step moves to the end.
new_pi, new_A, new_end = gamma[0], np.zeros((N, N)), np.zeros(N)
for i in range(N):
    new_end[i] = gamma[-1, i] / gamma[:, i].sum()
    for j in range(N):
        new_A[i, j] = xi[:, i, j].sum() / gamma[:, i].sum()""",
    """\
# Expected counts over expected totals. The last step moves to the end.
new_pi = gamma[0]
new_A = xi.sum(axis=0) / gamma.sum(axis=0)[:, None]
new_end = gamma[-1] / gamma.sum(axis=0)""",
)
NEW_MIXTURE = (
    """\
# In a mixture every step draws from pi, and each row of A is pi.
new_pi = np.array([gamma[:, i].mean() for i in range(N)])
new_A = np.array([new_pi for i in range(N)])""",
    """\
# In a mixture every step draws from pi, and each row of A is pi.
new_pi = gamma.mean(axis=0)
new_A = np.tile(new_pi, (N, 1))""",
)
