retap_tests(docs LINKS retap::bindings_file NEEDS retap_product)
