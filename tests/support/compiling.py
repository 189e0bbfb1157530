from stillvoice_models.runtime.compiler import Compiler


class NotingCompiler(Compiler):
    def __init__(self, profile):
        super().__init__(profile)
        #: Every graph asked for so far, in order.
        self.history = []

    def compile(self, graph):
        self.history.append(graph)
        return super().compile(graph)
