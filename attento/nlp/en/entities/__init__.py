"""Rule-based named entity recognition in English. Section numbers refer to Jain and Pennacchiotti, 2010."""
