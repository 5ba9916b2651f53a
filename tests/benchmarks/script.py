"""The peer: what an analyst would write with scikit-learn and Altair. Four charts, saved to work offline.

python script.py IN.csv OUT.html
"""

import sys

import altair as alt
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

table = pd.read_csv(sys.argv[1]).select_dtypes("number").dropna()
standard = scale(table.to_numpy())
model = PCA(n_components=min(10, *standard.shape)).fit(standard)

few = table.iloc[:, :50]
cells = few.corr() if len(few) < 5000 else pd.DataFrame(standard[:, :50].T @ standard[:, :50] / len(few))
cells = cells.rename_axis("row").reset_index().melt("row", var_name="column", value_name="r")
variance = pd.DataFrame({"component": range(1, model.n_components_ + 1), "share": model.explained_variance_ratio_})
variance["cumulative"] = variance["share"].cumsum()
scores = pd.DataFrame(model.transform(standard[:5000])[:, :2], columns=["PC1", "PC2"])
weights = pd.DataFrame(3 * model.components_[:2, :50].T, columns=["PC1", "PC2"]).assign(variable=few.columns)

ends = alt.Chart(weights).encode(x="PC1", y="PC2")
points = alt.Chart(scores).mark_circle().encode(x="PC1", y="PC2").interactive()
page = (
    alt.Chart(cells).mark_rect().encode(x="column:N", y="row:N", color="r:Q", tooltip="r:Q")
    & alt.Chart(variance).mark_bar().encode(x="component:O", y="share")
    & alt.Chart(variance).mark_line().encode(x="component:O", y="cumulative")
    & points + ends.mark_rule().encode(x2=alt.datum(0), y2=alt.datum(0)) + ends.mark_text().encode(text="variable")
)
page.save(sys.argv[2], inline=True)
