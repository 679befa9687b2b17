"""The baseline: Streamlit's own editor and charts, with its default settings and lean figures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

N, T = 3, 10
emitted = np.random.default_rng(0).uniform(0.1, 0.9, (T, N))
edited = st.data_editor(pd.DataFrame(0.4 * np.eye(N) + 0.2), key="transition", hide_index=True)
transition = edited.to_numpy() / edited.to_numpy().sum(axis=1, keepdims=True)

alpha, beta = emitted / N, np.ones((T, N))
for t in range(1, T):
    alpha[t] = alpha[t - 1] @ transition * emitted[t]
    beta[-t - 1] = transition @ (emitted[-t] * beta[-t])
xi = alpha[:-1, :, None] * transition * (emitted * beta)[1:, None] / alpha[-1].sum()

steps, states = np.indices((T, N)).reshape(2, -1)
edges = [p for t, i, j in np.ndindex(T - 1, N, N) for p in ((t, i), (t + 1, j), (None, None))]
trellis = [
    go.Scatter(x=[x for x, _ in edges], y=[y for _, y in edges], mode="lines"),
    go.Scatter(y=alpha.argmax(axis=1), mode="lines"),
    go.Scatter(x=steps, y=states, mode="markers+text", text=[f"{a:.3g}" for a in alpha.ravel()]),
]
heatmaps = (alpha * beta).T / alpha[-1].sum(), xi.reshape(T - 1, -1).T
for k, data in enumerate([trellis, *([go.Heatmap(z=z)] for z in heatmaps)]):
    st.plotly_chart(go.Figure(data, {"height": 200, "margin": {"t": 0, "b": 0}}), key=f"chart{k}")
