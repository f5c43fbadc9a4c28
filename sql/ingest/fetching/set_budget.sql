-- Sets what refreshes may still spend on X, from tenths of a cent.
UPDATE internal.x_budget SET dollars_left = greatest($amount, 0) * 0.001;
