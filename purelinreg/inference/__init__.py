"""Statistical inference, as mathematics: how far a least-squares solution can be trusted.

Read in this order, after regression/:

    estimates.py          standard errors, t tests, and confidence and prediction intervals
    anova.py              F tests and the analysis of variance
    distributions.py      the tail probabilities behind every p-value; its second half is optional
    correlation.py        Pearson's r
    calibration.py        inverse prediction
    influence.py          leverage, studentized residuals and Cook's distance
    covariance.py         classical and robust covariance matrices of the coefficients
    wald.py               tests of any linear hypothesis
    decimal_matrices.py   matrix products and elimination in decimals; optional
    likelihood.py         the log-likelihood, AIC and BIC
    assumptions.py        tests of linearity, constant variance, independence and multicollinearity
    normality.py          tests of normality
    nesting.py            whether one model is nested in another
"""
