"""A PCA of a table of numbers, with pandas and scikit-learn. Usage: IN.csv OUT.csv"""

import sys

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1])
pca = PCA()
scores = pca.fit_transform(StandardScaler().fit_transform(table))
pd.DataFrame(pca.components_.T, index=table.columns).to_csv(sys.argv[2])
