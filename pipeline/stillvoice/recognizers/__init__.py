"""What turns windows of speech into text: our static graphs, on any device, or OpenVINO GenAI."""
